"""Total Sort's Spark driver: wiring only. It answers the calls of driver.ts, a JSON line each, until that hangs up.

Records stay in the executors' JVMs and the Node tasks that they pipe to. wire.ts describes the lines in those pipes.
"""
import json, os, shutil, socket, sys, threading, time

link = socket.socket(socket.AF_UNIX)
link.connect(sys.argv[1])
sending = threading.Lock()

from pyspark import SparkFiles
from pyspark.sql import DataFrame, Observation, SparkSession, functions as F

LOCAL_TASK_BYTES = 256 * 2**20
PIPE_BYTES = 2**16


def send(**message):
    with sending:
        link.sendall(json.dumps(message).encode() + b"\n")


class Calls:
    spark = scratch = None

    def start(self, local_node):
        self.spark = SparkSession.builder.getOrCreate()
        self.sc, self.jvm = self.spark.sparkContext, self.spark._jvm
        self.local = self.sc._jsc.isLocal()
        self.node = self.spark.conf.get("spark.totalSort.node", local_node if self.local else "node")
        threading.Thread(target=self._tell_progress, daemon=True).start()
        return {"version": self.spark.version, "application": self.sc.applicationId}

    def ship(self, url):
        self.sc.addFile(url)

    def sample(self, scan, task):
        return [row.value for row in self._pipe(self._input(**scan), task).collect()]

    def count(self, scan):
        return self._input(**scan).count()

    def shuffle(self, scan, task, reducers):
        rows = self._pipe(self._input(**scan), task)
        part = F.expr("int(string(substr(binary(value), 1, 4)))")
        self.sorted = self._strings(rows.repartitionById(reducers, part).sortWithinPartitions("value"))

    def write(self, task, scratch, folder, newline):
        self.scratch, notes = scratch, Observation()
        if folder is None:
            return [row.value for row in self._pipe(self.sorted, task).collect()]
        is_note = F.col("value").startswith("#")
        rows = self._pipe(self.sorted, task).observe(notes, F.collect_list(F.when(is_note, F.col("value"))).alias("all"))
        text = rows.where(~is_note).select(F.unbase64("value").cast("string"))
        text.write.option("maxRecordsPerFile", 0).text(folder, compression="none", lineSep=newline)
        return notes.get["all"]

    def list(self, name, glob):
        fs, path = self._open(name)
        found = (fs.globStatus(path) or []) if glob else fs.listStatus(path) if fs.exists(path) else []
        paths = [self._open(status.getPath().toString())[1] for status in found]
        return [{"name": p.toString(), "url": p.toUri().toString(), "bytes": s.getLen(), "isFile": s.isFile()} for p, s in zip(paths, found)]

    def qualify(self, name):
        fs, path = self._open(name)
        return {"name": fs.makeQualified(path).toString(), "exists": fs.exists(path)}

    def fetch(self, name, length, local):
        fs, path = self._open(name)
        stream = self.jvm.java.util.zip.GZIPInputStream(fs.open(path)) if name.endswith(".gz") else fs.open(path)
        with open(local, "wb") as copy:
            copy.write(self.jvm.org.apache.commons.io.IOUtils.toByteArray(self.jvm.org.apache.commons.io.input.BoundedInputStream(stream, length)))
        stream.close()

    def upload(self, local, name):
        fs, path = self._open(name)
        fs.copyFromLocalFile(self._open(local)[1], path)

    def rename(self, old, new):
        fs, path = self._open(new)
        fs.mkdirs(path.getParent())
        return fs.rename(self._open(old)[1], path)

    def _open(self, name):
        path = self.jvm.org.apache.hadoop.fs.Path(name)
        return path.getFileSystem(self.sc._jsc.hadoopConfiguration()), path

    def _input(self, blocks, **scan):
        if blocks is None:
            return self._lines(**scan)
        # Each task starts a Node, so one machine is better served by a few long ones, as many for each core.
        cores = self.sc.defaultParallelism
        few = cores * max(1, blocks * scan["split_bytes"] // (cores * LOCAL_TASK_BYTES))
        tasks = min(blocks, few) if self.local else blocks
        return self.sc._jsc.parallelize([f"{blocks * i // tasks} {blocks * (i + 1) // tasks}" for i in range(tasks)], tasks)

    def _lines(self, files, split_bytes, line_bytes, newline, end_block):
        self.spark.conf.set("spark.sql.files.maxPartitionBytes", split_bytes)
        table = F.inline(F.from_json(F.lit(json.dumps(files)), "array<struct<url: string, firstBlock: bigint>>"))
        # Without recursiveFileLookup Spark takes folders for table partitions, and reads some files twice.
        reader = self.spark.read.options(__globPaths__=False, recursiveFileLookup=True, lineSep=newline)
        lines = reader.text([file["path"] for file in files])
        lines = lines.selectExpr("value", "_metadata.file_path AS url", "_metadata.file_block_start AS start")
        lines = lines.join(F.broadcast(self.spark.range(1).select(table)), "url", "left")
        lines = lines.selectExpr(f"firstBlock + start div {split_bytes} AS block", f"substr(binary(value), 1, {line_bytes}) AS line")
        lines = lines if end_block is None else lines.where(F.col("block") < end_block)
        return self._strings(lines.selectExpr("concat(block, ' ', base64(line))"))

    def _strings(self, frame):
        return getattr(frame._jdf, "as")(self.jvm.org.apache.spark.sql.Encoders.STRING()).javaRDD()

    def _pipe(self, strings, task):
        command = [self.node, SparkFiles.get(task[0]) if self.local else task[0], *task[1:]]
        piped = strings.pipe(command, {"ELECTRON_RUN_AS_NODE": "1"}, False, PIPE_BYTES).rdd()
        lines = self.spark._jsparkSession.createDataset(piped, self.jvm.org.apache.spark.sql.Encoders.STRING())
        return DataFrame(lines.toDF(), self.spark).selectExpr("if(startswith(value, '!'), raise_error(value), value) AS value")

    def _tell_progress(self):
        tracker = self.sc.statusTracker()
        while not time.sleep(0.5):
            stages = [stage for stage in map(tracker.getStageInfo, tracker.getActiveStageIds()) if stage and stage.numTasks]
            if stages:
                done, running, tasks = map(sum, zip(*[(s.numCompletedTasks, s.numActiveTasks, s.numTasks) for s in stages]))
                send(progress=done / tasks, started=done + running > 0)


def answer(name, arguments):
    try:
        send(result=getattr(calls, name)(*arguments))
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        send(error=f"{type(error).__name__}: {error}")


calls = Calls()
try:
    for line in link.makefile():
        threading.Thread(target=answer, args=json.loads(line), daemon=True).start()
finally:
    if calls.spark:
        fs, scratch = calls._open(calls.scratch) if calls.scratch else (None, None)
        calls.spark.stop()
        if fs:
            fs.delete(scratch, True)
    # The socket lies in the submitter's temporary folder, which one that was killed has left behind.
    shutil.rmtree(os.path.dirname(sys.argv[1]), ignore_errors=True)
    # Threads that still wait on the JVM must not hold the exit up, and a JVM that is still starting ends only on a failure.
    os._exit(0 if calls.spark else 1)
