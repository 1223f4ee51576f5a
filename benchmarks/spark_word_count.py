"""Spark's own word count, on DataFrames:  spark-submit spark_word_count.py INPUT OUTPUT"""

import sys

from pyspark.sql import SparkSession
from pyspark.sql.functions import explode, split

source, output = sys.argv[1:]
lines = SparkSession.builder.getOrCreate().read.text(source)
counts = lines.select(explode(split("value", " ")).alias("word")).where("word <> ''").groupBy("word").count()
# Sorted within each part, as ours are.
counts.sortWithinPartitions("word").selectExpr("concat_ws('\t', word, count)").write.text(output)
