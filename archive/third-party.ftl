Millrace comes with these libraries, each under its own licence. The full texts and notices are in licences/, and
licences/INDEX.txt says which belong to each. The libraries in lib/ are unchanged. The Spark bundle holds the same
ones, some under other package names.
<#list dependencyMap as entry>
<#assign library = entry.getKey()/>

${library.name} (${library.groupId}:${library.artifactId}:${library.version})
<#if library.url??>
  ${library.url}
</#if>
<#list library.licenses as licence>
  ${licence.name}<#if licence.url??>: ${licence.url}</#if>
</#list>
</#list>
