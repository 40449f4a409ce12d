package dev.growler.addons.databases.open;

import dev.growler.addons.databases.mongo.MongoSource;
import dev.growler.addons.databases.mysql.MysqlSource;
import dev.growler.addons.databases.postgres.PostgresSource;
import dev.growler.spi.database.Database;
import dev.growler.spi.database.DatabaseAddress;

/** The add-on's entrance. */
public final class Databases implements Database.Opener {
    @Override
    public String name() {
        return "databases";
    }

    @Override
    public Database open(DatabaseAddress address, Runnable checkCancelled) {
        return switch (address.kind()) {
            case POSTGRESQL -> new PostgresSource(address, checkCancelled);
            case MYSQL -> new MysqlSource(address, checkCancelled);
            case MONGODB -> new MongoSource(address, checkCancelled);
        };
    }
}
