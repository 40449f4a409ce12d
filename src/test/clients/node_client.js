// Prints what npm's pg sees of the server that libpq's variables name. ClientsTest compares that for Growler and PostgreSQL.
const { Client } = require("pg");

// The one way to cancel is deprecated, and its warning has the process id.
process.noDeprecation = true;

async function main() {
  const client = new Client();
  await client.connect();
  const show = async (sql, values) => {
    const result = await client.query(sql, values);
    console.log(result.command, result.rowCount, JSON.stringify(result.rows));
    return result;
  };
  await show("SELECT tablename FROM pg_catalog.pg_tables WHERE schemaname = $1 ORDER BY 1", ["shop"]);
  await show(`SELECT attname, format_type(atttypid, atttypmod), attnotnull FROM pg_attribute
    WHERE attrelid = $1::regclass AND attnum > 0 ORDER BY attnum`, ["shop.everything"]);
  const all = await show("SELECT * FROM shop.everything ORDER BY id");
  console.log(all.fields.map((field) => [field.name, field.dataTypeID, field.dataTypeModifier]).join(" "));

  const insert = "INSERT INTO shop.notes (id, body, amount, bytes, seen) VALUES ($1, $2, $3, $4, $5) RETURNING *";
  await show(insert, [1, "it's {\\é}", 1.25, Buffer.from([0, 255, 92]), "2026-03-01T01:02:03.004+02:00"]);
  await show("UPDATE shop.everything SET ints = $1, texts = $2, tz = $3 WHERE id = $4", [[1, null], ['a"', ""], new Date(0), 3]);
  await show("SELECT * FROM shop.everything WHERE id = ANY($1) ORDER BY id LIMIT $2", [[3, 4], 1]);
  await show("BEGIN");
  await show("DELETE FROM shop.notes");
  await show("ROLLBACK");

  const sleep = client.query("SELECT pg_sleep(60)");
  setTimeout(() => new Client().cancel(client, client._activeQuery), 500);
  await sleep.catch((error) => console.log("fails with", error.code));
  await show("SELECT * FROM shop.notes");
  await client.end();
}

main();
