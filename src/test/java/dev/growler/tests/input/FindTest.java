package dev.growler.tests.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.catalog.glob.ObjectFinder;
import dev.growler.catalog.storage.FolderEntry;
import dev.growler.catalog.storage.Folders;
import dev.growler.catalog.storage.FoundFile;
import dev.growler.catalog.storage.LocalFileIO;
import dev.growler.catalog.storage.Locations;
import dev.growler.common.Sql;
import dev.growler.executor.files.SourceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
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
            **/d/**/f.csv    # d/e/f.csv
            **/e/**/f.csv    # d/e/f.csv
            **f.csv          # d/e/f.csv
            _*/*             # _day=1/h.csv
            d/_t*            # d/_temporary/g.csv
            .*               # .a.csv
            .                # _day=1/h.csv _x.csv a1.csv a[1].csv b.json d/e/f.csv
            """)
    void finds(String pattern, String names) throws IOException {
        Path root = folder.toRealPath();
        List<Path> expected = Stream.of(names.split(" ", 0)).map(root::resolve).toList();
        assertThat(find(pattern)).isEqualTo(expected);
        assertThat(find(root + "/" + pattern, pattern)).isEqualTo(expected);
        if (!pattern.equals(".") && !pattern.contains("..")) {
            assertThat(ObjectFinder.find("s3://lake/" + pattern, new Bucket(root)))
                    .extracting(FolderEntry::location)
                    .containsExactly(("s3://lake/" + names.replace(" ", " s3://lake/")).split(" ", 0));
        }
    }

    @Test
    void noticesAFileThatAnotherOfItsSizeAndTimeHasReplaced() throws IOException {
        Path file = write("swapped.csv", "id\n1\n");
        Path other = Files.setLastModifiedTime(write("other.csv", "id\n2\n"), Files.getLastModifiedTime(file));
        SourceFiles load = with(true, reader -> {
            assertThat(reader.checksums(List.of(file))).hasSize(1);
            return reader.files();
        });
        load.checkUnchanged();
        Files.move(other, file, StandardCopyOption.REPLACE_EXISTING);
        assertThatThrownBy(load::checkUnchanged).hasMessageContaining("changed while it was being loaded");
    }

    @Test
    void refusesWhatGivesNoFile() {
        assertThatThrownBy(() -> find("a1.csv", "*.tsv")).hasMessage("No file matches '*.tsv'");
        assertThatThrownBy(() -> find("a[.csv")).hasMessageContaining("no valid path or glob");
    }

    /** A local folder, listed as a store would list it. */
    private record Bucket(Path root) implements Folders {
        @Override
        public List<FolderEntry> list(String folder) {
            return new LocalFileIO().list(folder);
        }

        @Override
        public List<FolderEntry> startingWith(String prefix) {
            return listAll(root.toString()).stream()
                    .filter(entry -> !entry.isFolder())
                    .map(file -> "s3://lake"
                            + Locations.below(root.toString(), file.location()).orElseThrow())
                    .filter(location -> location.startsWith(prefix))
                    .map(location -> new FolderEntry(location, false, 0, 0, Optional.empty()))
                    .toList();
        }
    }

    private List<Path> find(String... patterns) {
        return with(
                true,
                reader -> reader.files().find(List.of(patterns), false).stream()
                        .map(FoundFile::path)
                        .toList());
    }
}
