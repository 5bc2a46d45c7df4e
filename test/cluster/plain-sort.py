"""Spark's own total sort of lines, as the peer in against-spark.mjs: `plain-sort.py INPUT OUTPUT PARTS`."""
import sys

from pyspark.sql import SparkSession

source, target, parts = sys.argv[1:]
lines = SparkSession.builder.getOrCreate().read.text(source)
lines.repartitionByRange(int(parts), "value").sortWithinPartitions("value").write.text(target)
