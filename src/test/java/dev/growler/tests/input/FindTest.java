package dev.growler.tests.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.common.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The files that paths, globs and folders stand for. */
class FindTest extends Inputs {
    @BeforeEach
    void fill() throws IOException {
        for (String name : List.of(
                "a1.csv",
                "a[1].csv",
                "b.json",
                "_x.csv",
                "_SUCCESS",
                ".a.csv",
                "~$c.xlsx",
                "d/e/f.csv",
                "d/_temporary/g.csv",
                "_day=1/h.csv")) {
            write(name, "");
        }
        duck.run(Sql.of("SET file_search_path = ?", Sql.string(folder.toString())));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            a[1].csv         # a[1].csv
            a[0-9].csv       # a1.csv
            ?.*              # b.json
            *.csv            # _x.csv a1.csv a[1].csv
            {b.json,d/e/*}   # b.json d/e/f.csv
            d                # d/e/f.csv
            d/../d/**        # d/e/f.csv
            **/[fgh].csv     # _day=1/h.csv d/e/f.csv
            .*               # .a.csv
            .                # _day=1/h.csv _x.csv a1.csv a[1].csv b.json d/e/f.csv
            """)
    void finds(String pattern, String names) throws IOException {
        Path root = folder.toRealPath();
        List<Path> expected = Stream.of(names.split(" ", 0)).map(root::resolve).toList();
        assertThat(find(pattern)).isEqualTo(expected);
        assertThat(find(root + "/" + pattern, pattern)).isEqualTo(expected);
    }

    @Test
    void refusesWhatGivesNoFile() {
        assertThatThrownBy(() -> find("a1.csv", "*.tsv")).hasMessage("No file matches '*.tsv'");
        assertThatThrownBy(() -> find("a[.csv")).hasMessageContaining("no valid path or glob");
    }

    private List<Path> find(String... patterns) {
        return with(true, reader -> reader.find(List.of(patterns)));
    }
}
