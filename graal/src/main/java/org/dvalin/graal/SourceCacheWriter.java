package org.dvalin.graal;

import com.oracle.graal.pointsto.infrastructure.OriginalClassProvider;
import com.oracle.svm.hosted.image.sources.SourceCache;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import jdk.vm.ci.meta.ResolvedJavaType;
import org.dvalin.model.work.Workers;
import org.jspecify.annotations.Nullable;

/** Derives the source path of each class, and copies the files that it can find into the builder's source cache. */
final class SourceCacheWriter {
    private final Map<ResolvedJavaType, Optional<String>> paths = new ConcurrentHashMap<>();
    /** One class per file, whose module determines the file's path in the JDK's source archive. */
    private final Map<String, ResolvedJavaType> files = new ConcurrentHashMap<>();

    /** Returns the path relative to the source cache, whether or not the file exists. */
    @Nullable
    String getSourcePath(ResolvedJavaType type) {
        return paths.computeIfAbsent(type, this::deriveSourcePath).orElse(null);
    }

    private Optional<String> deriveSourcePath(ResolvedJavaType type) {
        String name = type.toClassName();
        int simpleNameStart = name.lastIndexOf('.') + 1;
        String file = type.getSourceFileName();
        if (file == null) {
            int dollarIndex = name.indexOf('$', simpleNameStart);
            if (dollarIndex == simpleNameStart) {
                return Optional.empty();
            }
            file = name.substring(simpleNameStart, dollarIndex < 0 ? name.length() : dollarIndex) + ".java";
        }
        String path = name.substring(0, simpleNameStart).replace('.', '/') + file;
        // The SourceFile attribute is an arbitrary string, and a path in it must not escape the cache directory.
        if (!file.contains("/")) {
            files.putIfAbsent(path, type);
        }
        return Optional.of(path);
    }

    /** Copies each file referenced so far, once. */
    void populateCache(Workers workers) {
        SourceCache cache = new SourceCache();
        workers.forEach("caching sources", List.copyOf(files.entrySet()), () -> file -> {
            try {
                cache.resolve(Path.of(file.getKey()), OriginalClassProvider.getJavaClass(file.getValue()));
            } catch (InvalidPathException e) {
                // The builder's locale cannot encode this name, so it is treated as a missing source.
            }
        });
    }
}
