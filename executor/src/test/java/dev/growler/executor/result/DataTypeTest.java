package dev.growler.executor.result;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DataTypeTest {
    @Test
    void eachPartKeepsItsSpelling() {
        DataType struct = DataType.named(
                "STRUCT(\"a, \"\"b\" MAP(ENUM('x,)'), DECIMAL(9,2)[3]), \"\" UNION(k \"NULL\"), t TUPLE(ANY, FLOAT[ANY]))");
        assertThat(parts(struct))
                .containsExactly(
                        "a, \"b: MAP MAP(ENUM('x,)'), DECIMAL(9,2)[3])",
                        "key: ENUM ENUM('x,)')",
                        "value: LIST DECIMAL(9,2)[3]",
                        "element: DECIMAL DECIMAL(9,2)",
                        ": UNION UNION(k \"NULL\")",
                        "k: OTHER \"NULL\"",
                        "t: STRUCT TUPLE(ANY, FLOAT[ANY])",
                        StructValue.positionalName(0) + ": OTHER ANY",
                        StructValue.positionalName(1) + ": LIST FLOAT[ANY]",
                        "element: FLOAT FLOAT");
    }

    @Test
    void aResultMayBeDeeperThanATable() {
        assertThat(parts(DataType.named("STRUCT(a ".repeat(250) + "DATE" + ")".repeat(250))))
                .hasSize(250)
                .endsWith("a: DATE DATE");
    }

    @Test
    void whatCannotBeReadIsOfNoKnownKind() {
        assertThat(DataType.named("MAP(").kind()).isEqualTo(TypeKind.OTHER);
    }

    private static Stream<String> parts(DataType type) {
        return type.children().stream()
                .flatMap(child -> Stream.concat(
                        Stream.of(child.name() + ": " + child.type().kind() + " "
                                + child.type().name()),
                        parts(child.type())));
    }
}
