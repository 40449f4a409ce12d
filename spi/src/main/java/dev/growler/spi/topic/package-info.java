/** What an add-on provides so that COPY INTO can read its topics. */
package dev.growler.spi.topic;
