// Lets a bundle start from V8's bytecode, which spares each thread about 12 ms of parsing. Only the Node that built it
// can use the cache; any other compiles the source.
import { createHash } from 'node:crypto';
import path from 'node:path';
import v8 from 'node:v8';
import vm from 'node:vm';

/** V8 checks only its own version and the source's length, so the name has to settle the rest. */
function cacheName(stem) {
  return `${stem}.${process.version}-${process.platform}-${process.arch}.cache`;
}

function start(source, stem) {
  let cachedData;
  try {
    cachedData = module.require('node:fs').readFileSync(`${module.path}/${cacheName(stem)}`);
  } catch {
    // There is none for this Node.
  }
  const { Script } = module.require('node:vm');
  return new Script(source, { filename: module.filename, cachedData }).runInThisContext();
}

function compileAll(source, filename) {
  v8.setFlagsFromString('--no-lazy');
  const script = new vm.Script(source, { filename });
  // A cache is refused under other flags than those in force when it was written.
  v8.setFlagsFromString('--lazy');
  return script.createCachedData();
}

/** Turns a CommonJS bundle into its cache, and a file of the same name that holds the source and runs it. */
export function withCodeCache({ path: file, text }) {
  if (/\bimport\(/.test(text)) throw new Error(`${file} calls import(), which a script from a code cache cannot.`);
  const [shebang] = /^#!.*\n|^/.exec(text);
  const source = `(function(require,module,__filename,__dirname){${text.slice(shebang.length)}\n})`;
  const stem = `${path.basename(file)}.${createHash('sha1').update(source).digest('hex').slice(0, 12)}`;
  const call = `start(${JSON.stringify(source)}, '${stem}')(require, module, __filename, __dirname);\n`;
  return [
    { path: path.join(path.dirname(file), cacheName(stem)), contents: compileAll(source, path.basename(file)) },
    { path: file, contents: `${shebang}${cacheName}\n${start}\n${call}` },
  ];
}
