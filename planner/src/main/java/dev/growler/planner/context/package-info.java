/** What every statement is planned against: the catalog's names, and the services that the executor offers. */
package dev.growler.planner.context;
