import type { KeyTypeName } from '../options';
import type { KeyType } from './key-type';
import { number } from './number';
import { text } from './text';

export const KEY_TYPES = { text, number } as Record<KeyTypeName, KeyType>;
