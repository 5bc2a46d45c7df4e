// The layers. `npm test` fails on an import that goes against them, and so does `npx depcruise src`.

/** Each folder of the engine may import only those before it. */
const LAYERS = ['base', 'platform', 'records', 'input', 'runs', 'partition', 'output', 'results', 'job'];

/** What each of the other folders must never import. */
const APART = {
  engine: 'node|web|spark|cli|extension|webview|protocol',
  node: 'web|spark|cli|extension|webview',
  web: 'node|spark|cli|extension|webview',
  spark: 'cli|extension|webview',
  cli: 'extension|webview',
  extension: 'cli',
  webview: 'node|spark|cli|extension',
};

const rule = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    rule('no-circle', {}, { circular: true }),
    ...LAYERS.map((layer, i) =>
      rule(
        `layer-${layer}`,
        { path: `^src/engine/${layer}/` },
        { path: '^src/engine/', pathNot: `^src/engine/(${LAYERS.slice(0, i + 1).join('|')})/` },
      ),
    ),
    ...Object.entries(APART).map(([folder, others]) =>
      rule(`apart-${folder}`, { path: `^src/${folder}/` }, { path: `^src/(${others})[/.]` }),
    ),
    rule('no-node', { path: '^src/(engine|web|webview)/' }, { dependencyTypes: ['core'] }),
    rule('twins-by-build', { pathNot: '(\\.web|/job/worker|/browser)\\.ts$' }, { path: '\\.web\\.ts$' }),
    rule('no-vscode', { pathNot: '^src/extension/' }, { path: '^vscode$' }),
    rule('only-entries', { pathNot: '^src/engine/' }, { path: '^src/engine/[^/]+/' }),
  ],
  options: { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: true },
};
