package dev.growler.formats.file;

import dev.growler.common.Names;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The kinds of file that can be loaded, with the names that extensions and the option give them. */
public enum InputFormat {
    CSV("csv"),
    TSV("tsv", "tab"),
    JSON("json"),
    JSON_LINES("jsonl", "ndjson", "jsonlines"),
    PARQUET("parquet", "parq", "pq"),
    XLSX("xlsx", "xlsm");

    private final String names;

    InputFormat(String... names) {
        this.names = String.join(" ", names);
    }

    static Optional<InputFormat> named(String name) {
        return Arrays.stream(values())
                .filter(format -> List.of(format.names.split(" ", 0)).contains(Names.fold(name)))
                .findFirst();
    }

    boolean isDelimited() {
        return this == CSV || this == TSV;
    }

    public boolean isJson() {
        return this == JSON || this == JSON_LINES;
    }
}
