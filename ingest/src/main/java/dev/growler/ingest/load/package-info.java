/** COPY INTO: from a source's rows to the plans that INSERT and MERGE also come to. */
package dev.growler.ingest.load;
