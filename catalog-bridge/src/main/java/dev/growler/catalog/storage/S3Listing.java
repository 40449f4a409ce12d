package dev.growler.catalog.storage;

import java.util.List;
import java.util.Optional;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.io.FileIO;

/** Lists S3 through the client of Iceberg's FileIO, whose own listing leaves out the ETags. */
final class S3Listing {
    private S3Listing() {}

    /** The prefix starts with the bucket's address. */
    static List<FolderEntry> of(FileIO store, String bucket, String prefix) {
        return ((S3FileIO) store)
                        .client(prefix)
                        .listObjectsV2Paginator(request -> request.bucket(bucket.substring(bucket.lastIndexOf('/') + 1))
                                .prefix(prefix.substring(bucket.length() + 1)))
                        .contents()
                        .stream()
                        .map(file -> new FolderEntry(
                                bucket + "/" + file.key(),
                                false,
                                file.lastModified().toEpochMilli(),
                                file.size(),
                                Optional.ofNullable(file.eTag()).map(tag -> tag.replace("\"", ""))))
                        .toList();
    }
}
