package org.dvalin.graal;

import java.net.URL;
import java.net.URLClassLoader;
import org.graalvm.nativeimage.hosted.Feature;

/**
 * Loads this jar's classes into an unnamed module, whether the jar is on the class path or the module path.
 * {@code native-image.properties} can export the builder's packages only to {@code ALL-UNNAMED}, because the image's
 * module path is not in the boot layer of the builder's JVM.
 */
final class UnnamedModuleLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    /** The platform loader sees the boot layer, which has the builder's modules, but not the image's search paths. */
    UnnamedModuleLoader() {
        super(new URL[] {getJarLocation()}, getPlatformClassLoader());
    }

    private static URL getJarLocation() {
        return UnnamedModuleLoader.class.getProtectionDomain().getCodeSource().getLocation();
    }

    Feature createFeature(String className) {
        try {
            return loadClass(className)
                    .asSubclass(Feature.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot load " + className + " from " + getJarLocation(), e);
        }
    }
}
