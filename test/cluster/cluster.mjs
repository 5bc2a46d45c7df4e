// A standalone master and two workers on loopback, with all their files under one folder.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { eventually } from '../editor/rig/workbench.mjs';

const HOST = '127.0.0.1';
const START_MS = 180_000;
/** Halves what a JVM spends on a job of a few seconds. */
const SHORT_LIVED = '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC';

/**
 * Calls `body` with the master's URL and the workers' process ids. Meanwhile this process's environment leads to the
 * cluster, so whatever it starts can submit. `conf` is laid over Spark's defaults.
 */
export async function withCluster(sparkHome, body, { javaOptions = SHORT_LIVED, conf = {} } = {}) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'total-sort-cluster-'));
  const defaults = {
    'spark.driver.host': HOST,
    'spark.ui.enabled': false,
    'spark.master.rest.enabled': false,
    'spark.driver.extraJavaOptions': javaOptions,
    'spark.executor.extraJavaOptions': javaOptions,
    ...conf,
  };
  const lines = Object.entries(defaults).map(([name, value]) => `${name} ${value}\n`);
  fs.writeFileSync(path.join(home, 'spark-defaults.conf'), lines.join(''));
  Object.assign(process.env, {
    SPARK_HOME: sparkHome,
    SPARK_CONF_DIR: home,
    SPARK_LOCAL_IP: HOST,
    SPARK_LOCAL_DIRS: path.join(home, 'local'),
    SPARK_DAEMON_JAVA_OPTS: SHORT_LIVED,
    LC_ALL: 'C.UTF-8',
    // Executors inherit it, and so find this Node.
    PATH: [path.dirname(process.execPath), process.env.PATH].join(path.delimiter),
  });

  const daemons = [];
  const start = (name, args) => {
    const log = path.join(home, `${daemons.length}.log`);
    const fd = fs.openSync(log, 'w');
    const all = [`org.apache.spark.deploy.${name}`, '--host', HOST, '--port', '0', '--webui-port', '0', ...args];
    // In a process group of its own, so that one signal reaches a worker's executors and their tasks.
    daemons.push(spawn(path.join(sparkHome, 'bin', 'spark-class'), all, { detached: true, stdio: ['ignore', fd, fd] }));
    fs.closeSync(fd);
    return (pattern) =>
      eventually(() => {
        const text = fs.readFileSync(log, 'utf8');
        const found = pattern.exec(text);
        if (!found) throw new Error(`${name} did not start:\n${text}`);
        return found[1];
      }, START_MS);
  };
  const kill = () => {
    for (const { pid } of daemons.splice(0)) {
      try {
        process.kill(-pid, 'SIGKILL');
      } catch {
        // It has ended already.
      }
    }
  };
  const interrupt = () => process.exit(130);
  process.once('exit', kill).once('SIGINT', interrupt).once('SIGTERM', interrupt);

  try {
    const logged = start('master.Master', []);
    const master = await logged(/Starting Spark master at (spark:\S+)\n/);
    const worker = (name) => start('worker.Worker', ['-c', '1', '-m', '2g', '-d', path.join(home, name), master]);
    await Promise.all(['one', 'two'].map((name) => worker(name)(/(Successfully registered)/)));
    process.env.TOTAL_SORT_MASTER = master;
    process.env.TOTAL_SORT_MASTER_UI = `http://${HOST}:${await logged(/service 'MasterUI' on port (\d+)\./)}`;
    return await body(
      master,
      daemons.slice(1).map(({ pid }) => pid),
    );
  } finally {
    const ended = daemons.filter((one) => one.exitCode === null && !one.signalCode).map((one) => once(one, 'exit'));
    kill();
    await Promise.all(ended);
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}
