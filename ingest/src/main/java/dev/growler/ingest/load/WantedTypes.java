package dev.growler.ingest.load;

import dev.growler.formats.source.FileReader;
import java.util.List;

/** What a table wants of a source's columns. Unless it says otherwise, JSON keys are named as for a new table. */
public interface WantedTypes extends FileReader.Wanted {
    @Override
    default List<String> namesOf(List<String> parent, List<FileReader.Key> keys) {
        return KeyNames.plain().namesOf(parent, keys);
    }
}
