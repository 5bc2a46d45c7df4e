// Preloaded into a job, to print what the whole process used.
process.on('exit', () => require('node:fs').writeSync(1, JSON.stringify(process.resourceUsage())));
