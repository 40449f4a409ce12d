package dev.growler.catalog.loads;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.junit.jupiter.api.Test;

class LoadHistoryTest {
    private static final TableMetadata EMPTY =
            TableMetadata.newTableMetadata(new Schema(), PartitionSpec.unpartitioned(), "s3://lake/t", Map.of());

    @Test
    void everyKeptRecordReadsAsItWasWritten() {
        var random = new Random(1);
        var model = new LinkedHashMap<String, LoadRecord>();
        TableMetadata table = EMPTY;
        for (int step = 0; step < 500; step++) {
            model.keySet().removeIf(name -> random.nextInt(12) == 0);
            Optional<String> parent = model.keySet().stream()
                    .skip(random.nextInt(model.size() + 1))
                    .findFirst();
            var files = new HashMap<>(
                    parent.map(model::get).orElse(LoadRecord.EMPTY).files());
            files.keySet().removeIf(file -> random.nextInt(10) == 0);
            random.ints(3, 0, 40).forEach(file -> files.put("file " + file, "1-" + random.nextInt(3)));
            var record = new LoadRecord(files, Set.of("id " + step / 50), Map.of("topic", "" + step));

            LoadHistory history = StoredHistory.read(table).keeping(model.keySet());
            table = StoredHistory.write(history.with("r" + step, record, parent), EMPTY);
            model.put("r" + step, record);

            LoadHistory stored = StoredHistory.read(table);
            model.forEach((name, expected) -> assertThat(stored.record(name)).contains(expected));
            assertThat(stored.versions()).hasSizeLessThanOrEqualTo(2 * model.size());
        }
    }

    @Test
    void theWritingsOfTwoRivalsAreBothRead() {
        var first = new LoadRecord(Map.of("a", "1-1"), Set.of(), Map.of());
        LoadRecord left = first.plus(new LoadRecord(Map.of("b", "1-1"), Set.of(), Map.of()));
        LoadRecord right = first.plus(new LoadRecord(Map.of(), Set.of("c"), Map.of()));
        LoadHistory base = LoadHistory.EMPTY.with("first", first, Optional.empty());
        TableMetadata one = StoredHistory.write(
                base.with("left", left, Optional.of("first")).keeping(Set.of("left")), EMPTY);
        TableMetadata other = StoredHistory.write(base.with("right", right, Optional.of("first")), EMPTY);

        LoadHistory both = StoredHistory.read(
                TableMetadata.buildFrom(one).setProperties(other.properties()).build());

        assertThat(both.record("left")).contains(left);
        assertThat(both.record("right")).contains(right);
    }
}
