// @ts-check
// Answers each line of JSON, which holds a statement, with one that holds the rows. Its argument is a warehouse folder.
"use strict";

const readline = require("node:readline");
const { Session } = require("chdb");

// ClickHouse reads only files below its working folder.
process.chdir(process.argv[2]);
const session = new Session();
session.query("SET join_use_nulls = 1");

/**
 * @param {string} line
 * @returns {void}
 */
function answer(line) {
  const result = session.query(JSON.parse(line).sql, "JSONCompactStrings");
  console.log(JSON.stringify({ rows: result ? JSON.parse(result).data : [] }));
}

readline
  .createInterface({ input: process.stdin })
  .on("line", answer)
  .on("close", () => session.cleanup());
