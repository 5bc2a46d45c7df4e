export function getPartition(key, record, numPartitions) {
  return key.length % numPartitions;
}
