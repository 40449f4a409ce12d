/** PostgreSQL, MySQL and MongoDB, read with their own drivers and with Debezium's engine. */
package dev.growler.addons.databases;
