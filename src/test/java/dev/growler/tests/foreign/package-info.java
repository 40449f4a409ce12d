/** Tables and views that other engines made, with features that we never write and with damage that we must notice. */
package dev.growler.tests.foreign;
