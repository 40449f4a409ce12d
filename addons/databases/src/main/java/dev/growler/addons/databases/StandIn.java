package dev.growler.addons.databases;

/** Marks a class that takes the place of Debezium's class of the same name. See {@link StandIns}. */
public interface StandIn {}
