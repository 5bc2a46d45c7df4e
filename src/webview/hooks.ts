import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import type { Question } from '../protocol';
import { type AnswerTo, ask } from './host';

/** The host's reply to a question, asked again whenever it changes. Both fields are absent while it is awaited. */
export function useAnswer<Asked extends Question>(
  job: string,
  question: Asked,
): { answer?: AnswerTo<Asked>; refusal?: string } {
  const asked = JSON.stringify([job, question]);
  const [reply, setReply] = useState<{ asked: string; answer?: AnswerTo<Asked>; refusal?: string }>();
  useEffect(() => {
    let isWanted = true;
    ask(job, question).then(
      (answer) => isWanted && setReply({ asked, answer }),
      (error: Error) => isWanted && setReply({ asked, refusal: error.message }),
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
