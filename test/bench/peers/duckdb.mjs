// node duckdb.mjs SQL: runs statements on two threads.
import { DuckDBInstance } from '@duckdb/node-api';

const instance = await DuckDBInstance.create(':memory:', { threads: '2' });
await (await instance.connect()).run(process.argv[2]);
