import * as z from 'zod/mini';

const flag = z.optional(z.boolean());

/** How the data spells its values. What the sample did not show is absent, and a value that needs it is an error. */
export const valueFormat = z.object({
  /** Absent, `1.234` still reads as a fraction. With `either`, each value must show its own mark. */
  decimal: z.optional(z.enum(['.', ',', 'either'])),
  /** Only sign, digits, point and exponent make a number: `1,000` and `$5` are unreadable. */
  plain: flag,
  /** Words may follow a number, as in `12 apples`. */
  labelled: flag,
  /** Infinities are unreadable, as in a report of version 1. */
  finite: flag,
  /** In sizes, `MB` is a million bytes and not 1,024². */
  metric: flag,
  dateOrder: z.optional(z.enum(['dmy', 'mdy', 'ymd'])),
  /** Among dates without a year, January to June come after December. */
  spansNewYear: flag,
  /** The same for a log: its year starts with this month. */
  firstMonth: z.optional(z.number()),
  /** Times without a date lie in the 24 hours from this one on, such as `2025-05-01T08`. */
  timesFrom: z.optional(z.string()),
  /** Years of two digits are this one and the 99 after it. */
  firstYear: z.optional(z.number()),
  /** Of dates that name none. By default UTC. */
  zone: z.optional(z.string()),
  /** Stamps without a year lie within half a year of this month, such as `2025-05`, in which others have one. */
  nearMonth: z.optional(z.string()),
  /** Some sampled stamps have no year. Without `nearMonth`, one that has a year cannot be placed among them. */
  yearless: flag,
  /** `9:58` is minutes and seconds, as it is beside `1:02:03`. */
  minutesFirst: flag,
  locale: z.optional(z.string()),
});

export type ValueFormat = z.infer<typeof valueFormat>;
