import { isLetter } from '../../../base/ascii';
import { decodeUtf8, encodeUtf8 } from '../../../base/bytes';

/** What a word in a date stands for. A zone's value is its offset in minutes; a half's, the hours that it adds. */
export interface DateWord {
  kind: 'month' | 'zone' | 'half' | 'filler';
  value: number;
}

/** English, German, French, Spanish, Italian, Portuguese and Dutch. A name may be cut short where `|` allows. */
const MONTHS = [
  'jan|uary januar jän|ner janv|ier ene|ro gen|naio janeiro januari',
  'feb|ruary febr|uar fév|rier févr febrero febbraio fev|ereiro februari',
  'mar|ch mär|z mrz mars marzo março maart mrt',
  'apr|il avr|il abr|il aprile',
  'may mai mayo mag|gio maio mei',
  'jun|e juni juin junio giu|gno junho',
  'jul|y juli juil|let julio lug|lio julho',
  'aug|ust août ago|sto augustus',
  'sep|tember sept|embre septiembre set|tembre setembro',
  'oct|ober okt|ober octobre octubre ott|obre out|ubro',
  'nov|ember novembre noviembre novembro',
  'dec|ember dez|ember déc|embre dic|iembre dicembre dezembro',
];

const FILLERS =
  'mon|day tue|sday tues wed|nesday thu|rsday thur thurs fri|day sat|urday sun|day ' +
  't at of de um uhr à er st nd rd th m 年 月 日 년 월 일';

/** RFC 2822's zones, and others that have one meaning. */
const ZONE_HOURS: [string, number][] = [
  ['hst', -10],
  ['akst', -9],
  ['pst akdt', -8],
  ['pdt mst', -7],
  ['mdt cst', -6],
  ['cdt est', -5],
  ['edt', -4],
  ['z ut utc gmt wet', 0],
  ['cet mez bst west', 1],
  ['cest mesz eet sast', 2],
  ['eest msk', 3],
  ['hkt sgt awst', 8],
  ['jst kst', 9],
  ['acst', 9.5],
  ['aest', 10],
  ['acdt', 10.5],
  ['aedt', 11],
  ['nzst', 12],
  ['nzdt', 13],
];

function listWords(): Map<string, DateWord> {
  const words = new Map<string, DateWord>();
  const add = (names: string, kind: DateWord['kind'], value: number): void => {
    const word = { kind, value };
    for (const name of names.split(' ')) {
      for (const form of [name.split('|')[0], name.replace('|', '')]) {
        // In a one-byte encoding, an accented letter decodes to U+FFFD.
        words.set(form, word).set(form.replace(/[à-ÿ]/g, '\ufffd'), word);
      }
    }
  };
  MONTHS.forEach((names, index) => add(names, 'month', index + 1));
  for (const [names, hours] of ZONE_HOURS) add(names, 'zone', 60 * hours);
  add('am a', 'half', 0);
  add('pm p', 'half', 12);
  // The space at the end adds the empty word, which is what is left of a no-break space.
  add(`${FILLERS} `, 'filler', 0);
  return words;
}

const words = listWords();
/** Up to six ASCII letters are looked up as a number, so that they need no string. */
const shortWords = new Map([...words].map(([name, word]) => [pack(encodeUtf8(name), 0, name.length), word]));

/** Five bits a letter, or 0 if it does not fit. */
function pack(bytes: Uint8Array, start: number, end: number): number {
  let packed = 0;
  for (let i = start; i < end; i++) {
    if (i === start + 6 || !isLetter(bytes[i])) return 0;
    packed = (packed << 5) | (bytes[i] & 0x1f);
  }
  return packed;
}

/** Looks up `bytes[start, end)`, in any case. */
export function findDateWord(bytes: Uint8Array, start: number, end: number): DateWord | undefined {
  const packed = pack(bytes, start, end);
  return packed ? shortWords.get(packed) : words.get(decodeUtf8(bytes.subarray(start, end)).trim().toLowerCase());
}
