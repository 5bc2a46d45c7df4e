// @ts-check

const BOUNDARIES = [50, 100, 150];

/**
 * Picks the part for one record. The output is totally ordered as long as a larger key never gets an earlier part.
 * While you edit this file, the Total Sort panel previews it on the records of its job.
 *
 * @param {number | bigint | string | (number | bigint | string)[]} key A number for a number key, else a string; an
 *   array of those for several keys.
 * @param {string} record The record's text.
 * @param {number} numPartitions The job's number of parts.
 * @returns {number} A whole number from 0 to numPartitions - 1.
 */
exports.getPartition = function (key, record, numPartitions) {
  const passed = BOUNDARIES.filter((boundary) => boundary <= Number(key)).length;
  return Math.min(passed, numPartitions - 1);
};
