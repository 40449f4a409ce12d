/** Reads topics through Kafka's own client. */
package dev.growler.addons.kafka;
