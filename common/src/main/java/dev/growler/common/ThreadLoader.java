package dev.growler.common;

import java.util.function.Supplier;

/** For libraries that look for classes through the thread. */
public final class ThreadLoader {
    private ThreadLoader() {}

    public static <T> T with(ClassLoader loader, Supplier<T> work) {
        Thread thread = Thread.currentThread();
        ClassLoader callers = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            return work.get();
        } finally {
            thread.setContextClassLoader(callers);
        }
    }
}
