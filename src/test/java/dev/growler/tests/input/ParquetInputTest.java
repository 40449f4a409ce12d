package dev.growler.tests.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import dev.growler.common.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Parquet files keep their types, and several are put together without loss. */
class ParquetInputTest extends Inputs {
    @Test
    void takesNothingFromNamesOfFilesOrFolders() throws IOException {
        parquet("k=9/a1.parquet", "SELECT 0 AS k");
        Path file = parquet("k=9/a[1].parquet", "SELECT 1::SMALLINT AS k, 'x' AS filename, 7 AS file_row_number");
        assertThat(read(file).columns()).isEqualTo("k SMALLINT, filename VARCHAR, file_row_number INTEGER");
        assertThat(read(file, write("packed", Zstd.compress(Files.readAllBytes(file))))
                        .rows())
                .containsExactly("1|x|7", "1|x|7");
    }

    @Test
    void unitesByNameInTheOrderOfTheFiles() throws IOException {
        Reading reading = read(
                parquet("1.parquet", "SELECT 1 AS id, {a: 1} AS s"),
                parquet("2.parquet", "SELECT {b: 'x', a: 2} AS s, 3000000000 AS \"ID \""),
                write("3.csv", "id,s,note\n3,,n\n"),
                parquet("4.parquet", "SELECT 4 AS id, {a: 4} AS s"));
        assertThat(reading.columns()).isEqualTo("id BIGINT, s STRUCT(a INTEGER, b VARCHAR), note VARCHAR");
        assertThat(reading.rows())
                .containsExactly(
                        "1|{'a': 1, 'b': NULL}|NULL",
                        "3000000000|{'a': 2, 'b': x}|NULL",
                        "3|NULL|n",
                        "4|{'a': 4, 'b': NULL}|NULL");
    }

    @Test
    void aValueThatTheCommonTypeWouldRoundIsAProblem() throws IOException {
        Reading reading = read(
                parquet("1.parquet", "SELECT unnest([1, 9007199254740993]) AS v"),
                parquet("2.parquet", "SELECT 0.5::DOUBLE AS v"));
        assertThat(reading.rows()).containsExactly("1.0", "0.5");
        assertThat(reading.problems()).singleElement().asString().startsWith("2|v|9007199254740993|");
    }

    @Test
    void namesADamagedFile() {
        assertThatThrownBy(() -> read(parquet("1.parquet", "SELECT 1 AS v"), write("2.parquet", "not so")))
                .hasMessageContaining("2.parquet: it is not a sound Parquet file");
    }

    private Path parquet(String name, String query) throws IOException {
        Path file = write(name, "");
        duck.run(Sql.of("COPY (?) TO ?", Sql.printed(query), Sql.string(file.toString())));
        return file;
    }
}
