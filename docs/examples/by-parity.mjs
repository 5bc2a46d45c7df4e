export function getPartition(key, record, numPartitions) {
  return Math.abs(key) % numPartitions;
}
