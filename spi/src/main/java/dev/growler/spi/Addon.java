package dev.growler.spi;

/** What an add-on offers. It is listed under META-INF/services by the interface that it implements. */
public interface Addon {
    /** The name of the add-on's folder. */
    String name();
}
