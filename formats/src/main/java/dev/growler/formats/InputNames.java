package dev.growler.formats;

import dev.growler.common.Sql;
import dev.growler.executor.files.CopyNames;
import dev.growler.formats.source.Input;
import java.nio.file.Path;

/** Puts the addresses that the user wrote in the place of local copies' paths, in all that an input says. */
record InputNames(CopyNames copies) {
    /** For an {@link Input#query}. */
    Sql renamed(Sql query) {
        return copies.locations().isEmpty()
                ? query
                : Sql.of(
                        "SELECT * REPLACE (coalesce([?][list_position([?], ?)], ?) AS ?) FROM (?)",
                        Sql.list(copies.locations().values(), Sql::string),
                        Sql.list(copies.locations().keySet(), copy -> Sql.string(copy.toString())),
                        Input.FILE,
                        Input.FILE,
                        Input.FILE,
                        query);
    }

    /** For all of an input but its query. */
    Input describing(Input input) {
        return new Input(
                input.query(),
                input.columns(),
                path -> input.gaps().filesWithout(path).stream()
                        .map(file -> copies.locations().getOrDefault(Path.of(file), file))
                        .toList(),
                input.provisional(),
                input.notices().stream().map(copies::renamed).toList());
    }
}
