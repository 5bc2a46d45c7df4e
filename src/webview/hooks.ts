import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';

/** What `query` resolves to or fails with, asked again whenever `args` change. Both are absent while it is awaited. */
export function useQuery<Args extends unknown[], Data>(
  query: (...args: Args) => Promise<Data>,
  ...args: Args
): { data?: Data; error?: string } {
  const asked = JSON.stringify(args);
  const [reply, setReply] = useState<{ asked: string; data?: Data; error?: string }>();
  useEffect(() => {
    let isWanted = true;
    query(...args).then(
      (data) => isWanted && setReply({ asked, data }),
      (error: Error) => isWanted && setReply({ asked, error: error.message }),
    );
    return () => {
      isWanted = false;
    };
  }, [asked]);
  return reply?.asked === asked ? reply : {};
}

/** An element's inner size. While it is hidden, the last size that it had. */
export function useSize(ref: RefObject<HTMLElement | null>): { width: number; height: number } {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return undefined;
    const measure = (): void => {
      if (element.clientWidth > 0) setSize({ width: element.clientWidth, height: element.clientHeight });
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return size;
}
