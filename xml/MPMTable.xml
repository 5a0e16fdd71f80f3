<ServerManagerConfiguration>
  <ProxyGroup name="sources">
  </ProxyGroup>
</ServerManagerConfiguration>
