package dev.growler.tests.foreign;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.apache.iceberg.FileFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a test once for each format that a data file or a delete file can have. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@EnumSource(
        value = FileFormat.class,
        names = {"PARQUET", "AVRO", "ORC"})
public @interface EachFormat {}
