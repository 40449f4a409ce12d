package dev.growler.tests;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleName;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noCodeUnits;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the arrows between the modules, and from the modules to the libraries. */
class ArchitectureTest {
    private static final String COMMON = "dev.growler.common..";
    private static final String SPI = "dev.growler.spi..";
    private static final String PARSER = "dev.growler.parser..";
    private static final String LEXER = "dev.growler.parser.lexer..";
    private static final String CATALOG = "dev.growler.catalog..";
    private static final String PLANNER = "dev.growler.planner..";
    private static final String TREES = "dev.growler.planner.tree..";
    private static final String EXECUTOR = "dev.growler.executor..";
    private static final String WORKER = "dev.growler.executor.worker..";
    private static final String FORMATS = "dev.growler.formats..";
    private static final String INGEST = "dev.growler.ingest..";
    private static final String CLUSTER = "dev.growler.cluster..";
    private static final String JDBC = "dev.growler.jdbc..";
    private static final String SERVER = "dev.growler.server..";
    private static final String SHELL = "dev.growler.shell..";
    private static final String SPARK = "dev.growler.spark..";
    private static final String JACKSON = "com.fasterxml.jackson..";

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(
                    location -> !location.contains("/test-classes/") && !location.contains("/dev/growler/benchmark/"))
            .importPackages("dev.growler");

    @Test
    void everyClassBelongsToAModule() {
        // Unlike the other rules, this one fails if no class was found.
        classes()
                .should()
                .resideInAnyPackage(
                        COMMON, SPI, PARSER, CATALOG, PLANNER, EXECUTOR, FORMATS, INGEST, CLUSTER, JDBC, SERVER, SHELL,
                        SPARK)
                .check(PRODUCT);
    }

    @Test
    void modulesUseOnlyThoseBelowThem() {
        mayUse(COMMON);
        mayUse(PARSER);
        mayUse(SPI);
        mayUse(CATALOG, SPI);
        mayUse(PLANNER, PARSER, CATALOG);
        mayUse(EXECUTOR, PLANNER, PARSER, CATALOG, SPI);
        mayUse(FORMATS, EXECUTOR, PLANNER, PARSER, CATALOG, SPI);
        mayUse(INGEST, FORMATS, EXECUTOR, PLANNER, PARSER, CATALOG, SPI);
        mayUse(CLUSTER, FORMATS, EXECUTOR, PLANNER, PARSER, CATALOG, SPI);
        mayUse(JDBC, EXECUTOR, INGEST, CLUSTER, LEXER);
        mayUse(SERVER, EXECUTOR, INGEST, CLUSTER, PLANNER, PARSER);
        mayUse(SHELL, JDBC, SERVER, LEXER, "dev.growler.executor.result..");
        mayUse(SPARK, JDBC, SPI);
    }

    @Test
    void packagesFormNoCycle() {
        check(slices().matching("dev.growler.(**)").should().beFreeOfCycles());
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(PRODUCT.stream()
                        .filter(JavaClass::isTopLevelClass)
                        // JavaCC names its own.
                        .filter(type -> !type.getName().equals("dev.growler.parser.grammar.Token"))
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    @Test
    void fileReadersKnowNoTableOrStatement() {
        mayNotUse(
                FORMATS,
                resideInAnyPackage(
                        "dev.growler.catalog",
                        "dev.growler.catalog.table..",
                        "dev.growler.executor.statement..",
                        "dev.growler.planner.statement.."));
    }

    @Test
    void onlyTheExecutorHoldsDuckDb() {
        // A file reader registers functions of its own.
        onlyUserOf("org.duckdb..", EXECUTOR, "dev.growler.formats.parquet..");
    }

    @Test
    void onlyOnePackageReadsDuckDbsTrees() {
        // It hands out none of their JSON.
        check(noCodeUnits()
                .that()
                .areDeclaredInClassesThat()
                .resideInAPackage(TREES)
                .and()
                .arePublic()
                .should()
                .haveRawReturnType(resideInAPackage(JACKSON)));
        // These classes have other JSON to read or write, such as table properties and DuckDB's errors.
        check(noClasses()
                .that()
                .resideInAnyPackage(PLANNER, EXECUTOR, CLUSTER, INGEST)
                .and()
                .resideOutsideOfPackage(TREES)
                .and()
                .haveNameNotMatching(
                        ".*\\.(ConstraintJson|CursorPosition|DuckErrors|InformationSchema|JsonLinesWriter|LiteralColumn|ParquetFiles"
                                + "|PartitioningProperty|PlanContext|RefreshJson|SourceNames|SyncState|TableOptions|UnlistedTables|ViewPlanner)(\\$.*)?")
                .should()
                .dependOnClassesThat(resideInAPackage(JACKSON)));
    }

    @Test
    void onlyItsOwnModuleHoldsSpark() {
        onlyUserOf("org.apache.spark..", SPARK);
    }

    @Test
    void onlyTheParserHoldsCalcite() {
        onlyUserOf("org.apache.calcite..", PARSER);
    }

    @Test
    void theLexerLoadsNothingOfCalcite() {
        mayNotUse(LEXER, resideInAPackage("org.apache.calcite.."));
        mayUse(LEXER);
    }

    @Test
    void clientsKnowNothingOfIceberg() {
        mayNotUse(JDBC, resideInAPackage("org.apache.iceberg.."));
        mayNotUse(SERVER, resideInAPackage("org.apache.iceberg.."));
        mayNotUse(SHELL, resideInAPackage("org.apache.iceberg.."));
    }

    @Test
    void onlyTheInteractiveShellLoadsJLine() {
        // The table of characters' widths stands alone.
        check(noClasses()
                .that()
                .resideOutsideOfPackage("dev.growler.shell.interactive..")
                .should()
                .dependOnClassesThat(resideInAPackage("org.jline..").and(not(simpleName("WCWidth")))));
    }

    @Test
    void theWorkerIsFreeOfCatalogs() {
        mayNotUse(WORKER, resideInAPackage("org.apache.iceberg.catalog.."));
        mayNotUse(
                WORKER,
                resideInAPackage(CATALOG)
                        .and(not(resideInAnyPackage(
                                "dev.growler.catalog.cache..",
                                "dev.growler.catalog.storage..",
                                "dev.growler.catalog.types.."))));
    }

    /** Of the product's packages, a module may use itself, {@code common} and these. */
    private static void mayUse(String module, String... others) {
        String[] allowed =
                Stream.concat(Stream.of(module, COMMON), Stream.of(others)).toArray(String[]::new);
        mayNotUse(module, resideInAPackage("dev.growler..").and(not(resideInAnyPackage(allowed))));
    }

    private static void mayNotUse(String module, DescribedPredicate<JavaClass> forbidden) {
        check(noClasses().that().resideInAPackage(module).should().dependOnClassesThat(forbidden));
    }

    private static void onlyUserOf(String library, String... users) {
        check(noClasses()
                .that()
                .resideOutsideOfPackages(users)
                .should()
                .dependOnClassesThat(resideInAPackage(library)));
    }

    private static void check(ArchRule rule) {
        rule.allowEmptyShould(true).check(PRODUCT);
    }
}
