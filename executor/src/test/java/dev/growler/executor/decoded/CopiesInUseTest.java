package dev.growler.executor.decoded;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class CopiesInUseTest {
    @Test
    void aCopyHoldsItsRoomUntilQueriesDoWithoutIt() {
        var copies = new DecodedCopies();
        for (String table : List.of("used", "idle")) {
            copies.add(
                    path -> new DecodedCopy(
                            path,
                            table.equals("used") ? 100 : 7,
                            table,
                            Map.of(),
                            Set.of(new StoredColumn(table.hashCode(), Types.IntegerType.get(), null, null))),
                    1000);
            copies.touch(copies.of(table).get(0));
        }
        assertThat(copies.bytesInUse(2, copy -> true)).isEqualTo(107);
        copies.countQuery();
        copies.countQuery();
        copies.touch(copies.of("used").get(0));
        assertThat(copies.bytesInUse(2, copy -> true)).isEqualTo(100);
        assertThat(copies.bytesInUse(0, copy -> true)).isZero();
        copies.clear();
    }
}
