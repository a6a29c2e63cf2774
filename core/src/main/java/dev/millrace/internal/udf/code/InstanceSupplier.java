package dev.millrace.internal.udf.code;

import java.util.function.Supplier;

/**
 * What a Java program gives in place of the name of a class.
 *
 * @param instances gives each worker its instance
 * @param isRemote whether the workers are in other processes
 */
public record InstanceSupplier(Supplier<?> instances, boolean isRemote) {}
