package dev.growler.addons.azure;

import com.azure.core.util.Configuration;
import dev.growler.spi.store.StoreOpener;
import java.util.stream.Stream;
import org.apache.iceberg.io.FileIO;

/** Makes the FileIO. Iceberg's one HTTP client takes its timeouts when its class loads, so they are set before that. */
public final class AzureStore implements StoreOpener {
    private static final String WAIT_MILLIS = "15000";

    @Override
    public String name() {
        return "azure";
    }

    /** The configuration is global only within the add-on's class loader, and nothing else reaches that client. */
    @Override
    @SuppressWarnings("deprecation")
    public FileIO open() {
        Configuration settings = Configuration.getGlobalConfiguration();
        Stream.of(
                        Configuration.PROPERTY_AZURE_REQUEST_RESPONSE_TIMEOUT,
                        Configuration.PROPERTY_AZURE_REQUEST_READ_TIMEOUT)
                .filter(key -> !settings.contains(key))
                .forEach(key -> settings.put(key, WAIT_MILLIS));
        return new AzureFileIO();
    }
}
