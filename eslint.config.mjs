import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

/** Data flows one way: each folder lists what it must never import at run time. Types may cross. */
const forbidden = {
  engine: ['vscode', '**/cli/**', '**/extension/**', '**/spark/**', '**/webview/**'],
  spark: ['vscode', '**/cli/**', '**/extension/**', '**/webview/**'],
  cli: ['vscode', '**/extension/**', '**/webview/**'],
  extension: ['**/cli/**'],
  webview: ['vscode', 'node:*', '**/cli/**', '**/extension/**', '**/spark/**'],
};

export default defineConfig(
  { ignores: ['dist', '.cache', '.vscode-test', '**/node_modules'] },
  js.configs.recommended,
  { files: ['**/*.{js,mjs,cjs}'], languageOptions: { globals: globals.node } },
  { files: ['test/**/*.ts'], extends: [ts.configs.recommended] },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  Object.entries(forbidden).map(([folder, group]) => ({
    files: [`src/${folder}/**/*.{ts,tsx}`],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns: [{ group, allowTypeImports: true }] }] },
  })),
);
