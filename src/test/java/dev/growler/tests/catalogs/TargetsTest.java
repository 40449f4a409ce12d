package dev.growler.tests.catalogs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.catalog.open.CatalogTarget;
import dev.growler.catalog.open.PropertyNames;
import dev.growler.catalog.open.PyIcebergConfig;
import dev.growler.jdbc.GrowlerConnection;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TargetsTest {
    @TempDir
    Path folder;

    @Test
    void readsPyIcebergsFileAndVariables() throws IOException {
        Files.writeString(folder.resolve(".pyiceberg.yaml"), """
                catalog:
                  prod:
                    uri: https://catalog.example
                    s3.access-key-id: 0123
                    rest:
                      sigv4-enabled: true
                """);
        var config = new PyIcebergConfig(
                List.of(folder.resolve("none"), folder),
                Map.of(
                        "PYICEBERG_CATALOG__PROD__URI",
                        "https://other.example",
                        "PYICEBERG_CATALOG__PROD__S3__SECRET_ACCESS_KEY",
                        "s",
                        "PYICEBERG_CATALOG__PROD__REGISTER_NEW_TABLES",
                        "true"));
        assertThat(config.catalog("prod"))
                .isEqualTo(Map.of(
                        "uri",
                        "https://other.example",
                        "s3.access-key-id",
                        "0123",
                        "rest.sigv4-enabled",
                        "true",
                        "s3.secret-access-key",
                        "s",
                        "register_new_tables",
                        "true"));
        assertThatThrownBy(() -> config.catalog("prd")).hasMessageContaining("Did you mean prod?");
        Files.writeString(folder.resolve(".pyiceberg.yaml"), "catalog:\n  a: {token: hunter2: x: [");
        assertThatThrownBy(() -> config.catalog("a"))
                .hasMessageContaining("line 2")
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource({
        "s3.endpont, s3.endpoint",
        "s3.secret_access_key, s3.secret-access-key",
        "s3.sse.typ, s3.sse.type",
        "adls.acount-key, adls.account-key",
        "gcs.projectid, gcs.project-id",
        "client.regoin, client.region"
    })
    void refusesAMisspeltPropertyOfAStore(String key, String meant) {
        assertThatThrownBy(() -> CatalogTarget.of("lake", Map.of(key, "hunter2")))
                .hasMessage("There is no property %s. Did you mean %s?", key, meant);
    }

    @Test
    void takesAnUnknownPropertyOnlyForAClassOfTheUsersOwn() {
        assertThatThrownBy(() -> CatalogTarget.of("lake", Map.of("s3.vault-path", "a")))
                .hasMessageContaining("no property s3.vault-path");
        assertThat(CatalogTarget.of("lake", Map.of("s3.vault-path", "a", "client.factory", "com.example.Vault"))
                        .properties())
                .containsKey("s3.vault-path");
    }

    /** This fails when a newer Iceberg has new ones. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "aws.s3.S3FileIOProperties",
                "aws.AwsProperties",
                "aws.AwsClientProperties",
                "aws.HttpClientProperties",
                "rest.RESTCatalogProperties",
                "rest.auth.AuthProperties",
                "rest.auth.OAuth2Properties"
            })
    void takesEveryPropertyThatIcebergDeclares(String declaring) throws ReflectiveOperationException {
        var given = new HashMap<String, String>();
        for (Field field : Class.forName("org.apache.iceberg." + declaring).getFields()) {
            if (field.get(null) instanceof String key && key.matches(".+[.-].+") && PropertyNames.isCatalogs(key)) {
                given.put(key.endsWith(".") ? key + "name" : key, "true");
            }
        }
        given.remove("rest.sigv4-enabled");
        assertThat(given).isNotEmpty();
        assertThat(CatalogTarget.of("https://catalog.example", given).properties())
                .containsAllEntriesOf(given);
    }

    @Test
    void derivesTheSettingsOfAwsRestCatalogs() {
        assertThat(CatalogTarget.of(
                                "s3tables-rest:",
                                Map.of("warehouse", "arn:aws:s3tables:eu-west-1:123456789012:bucket/b"))
                        .properties())
                .containsAllEntriesOf(Map.of(
                        "uri",
                        "https://s3tables.eu-west-1.amazonaws.com/iceberg",
                        "rest.auth.type",
                        "sigv4",
                        "rest.signing-name",
                        "s3tables",
                        "rest.signing-region",
                        "eu-west-1"));
        assertThat(CatalogTarget.of("glue-rest:", Map.of("glue.region", "us-east-2"))
                        .uri())
                .isEqualTo("https://glue.us-east-2.amazonaws.com/iceberg");
        assertThatThrownBy(() -> CatalogTarget.of("s3tables-rest:", Map.of())).hasMessageContaining("table bucket");
        assertThatThrownBy(() -> CatalogTarget.of("s3://ann:hunter2@bucket", Map.of()))
                .hasMessageContaining("property warehouse")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aCheckOfAFolderLeavesNothingBehind() throws SQLException {
        var lines = new ArrayList<String>();
        try (Client client = Client.of(Map.of("target", folder.resolve("lake").toString()))) {
            client.connection().unwrap(GrowlerConnection.class).check(lines::add);
        }
        assertThat(lines)
                .contains("Catalog: reached, with 0 schemas", "Writing: works in file://" + folder.resolve("lake"));
        assertThat(folder).isEmptyDirectory();
    }
}
