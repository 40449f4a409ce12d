package dev.growler.parser.grammar;

import dev.growler.parser.ast.Statement;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.parser.SqlParserPos;

/** One of our statements as Calcite's node. It has no operands: they are DuckDB's SQL, which Calcite would misread. */
final class SqlStatement extends SqlCall {
    private final Statement statement;

    SqlStatement(Statement statement, SqlParserPos position) {
        super(position);
        this.statement = statement;
    }

    Statement statement() {
        return statement;
    }

    @Override
    public SqlOperator getOperator() {
        return new SqlSpecialOperator(statement.getClass().getSimpleName(), SqlKind.OTHER);
    }

    @Override
    public List<SqlNode> getOperandList() {
        return List.of();
    }
}
