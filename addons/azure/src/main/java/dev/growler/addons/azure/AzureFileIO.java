package dev.growler.addons.azure;

import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.file.datalake.DataLakeFileSystemClient;
import org.apache.iceberg.azure.adlsv2.ADLSFileIO;
import org.apache.iceberg.io.FileInfo;

/**
 * Iceberg's FileIO, which here lists and deletes blobs. Its own listing takes only whole folders, and its own delete
 * hides a refusal.
 */
final class AzureFileIO extends ADLSFileIO {
    private static final long serialVersionUID = 1L;

    @Override
    public Iterable<FileInfo> listPrefix(String prefix) {
        String root = prefix.substring(0, pathStart(prefix));
        var options = new ListBlobsOptions()
                .setPrefix(prefix.substring(root.length()))
                .setDetails(new BlobListDetails().setRetrieveMetadata(true));
        return container(prefix).listBlobs(options, null).stream()
                .filter(blob -> !isFolder(blob))
                .map(blob -> new FileInfo(
                        root + blob.getName(),
                        blob.getProperties().getContentLength(),
                        blob.getProperties().getLastModified().toInstant().toEpochMilli()))
                .toList();
    }

    @Override
    public void deleteFile(String location) {
        container(location)
                .getBlobClient(location.substring(pathStart(location)))
                .deleteIfExists();
    }

    /** The pipeline signs the requests, with whatever credentials Iceberg has found. */
    private BlobContainerClient container(String location) {
        DataLakeFileSystemClient files = client(location);
        return new BlobContainerClientBuilder()
                .endpoint(files.getAccountUrl().replaceFirst("\\.dfs\\.", ".blob."))
                .containerName(files.getFileSystemName())
                .pipeline(files.getHttpPipeline())
                .buildClient();
    }

    private static boolean isFolder(BlobItem blob) {
        return blob.getMetadata() != null
                && Boolean.parseBoolean(blob.getMetadata().get("hdi_isfolder"));
    }

    private static int pathStart(String location) {
        return location.indexOf('/', location.indexOf("://") + "://".length()) + 1;
    }
}
