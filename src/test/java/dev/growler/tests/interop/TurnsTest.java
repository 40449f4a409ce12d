package dev.growler.tests.interop;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

/** Spark and we take turns on the table {@code t}. The right rows are those of the temporary table {@code model}. */
@Tag("peers")
@ExtendWith(Peers.class)
abstract class TurnsTest extends LakeTest {
    enum Engine {
        GROWLER,
        SPARK;

        Engine other() {
            return this == GROWLER ? SPARK : GROWLER;
        }
    }

    Spark spark;
    PyIceberg python;

    @BeforeEach
    void meet(Spark spark, PyIceberg python) {
        this.spark = spark;
        this.python = python;
    }

    static String properties(int version, String mode) {
        return """
                TBLPROPERTIES ('format-version' = '%d',
                    'write.delete.mode' = '%2$s', 'write.update.mode' = '%2$s', 'write.merge.mode' = '%2$s')""".formatted(version, mode);
    }

    void run(Engine engine, String statement) throws IOException, SQLException {
        if (engine == Engine.SPARK) {
            spark.sql(lake, statement);
        } else {
            lake.run(statement);
        }
    }

    /** A statement that reads the same in every dialect, with {@code @} for the table. */
    void turn(Engine engine, String statement) throws IOException, SQLException {
        turn(engine, statement.replace("@", "t"), statement.replace("@", "model"));
    }

    void turn(Engine engine, String statement, String onModel) throws IOException, SQLException {
        lake.run(onModel);
        run(engine, statement);
        try {
            for (Reader reader : List.of(spark, python)) {
                lake.assertRows("t", "model", reader);
                for (Filter filter : filters()) {
                    lake.assertMatches("t", "model", reader, filter);
                }
            }
        } catch (AssertionError e) {
            throw new AssertionError("After %s ran %s%n%s".formatted(engine, statement, e.getMessage()), e);
        }
    }

    /** What every engine is asked after a turn. */
    List<Filter> filters() throws SQLException {
        return List.of();
    }
}
