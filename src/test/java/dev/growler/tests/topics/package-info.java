/** COPY INTO from topics: one contract, on a real Kafka broker and on a server of ours for Iggy's client. */
package dev.growler.tests.topics;
