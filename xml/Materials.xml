<!-- A new material needs a proxy here and a line in the list below, and no C++. The tests compare
     the names and defaults with the core's. -->
<ServerManagerConfiguration>
  <ProxyGroup name="mpm_internal">
    <SourceProxy name="MaterialPart" base_proxygroup="mpm_internal" base_proxyname="Part">
      <ProxyProperty name="Material" label="Material" command="SetMaterial">
        <ProxyListDomain name="proxy_list">
          <Proxy group="mpm_materials" name="Water"/>
          <Proxy group="mpm_materials" name="Fluid"/>
          <Proxy group="mpm_materials" name="Jelly"/>
        </ProxyListDomain>
        <Documentation>
          What the particles are made of. Water is a viscous liquid that keeps its level and bears
          no tension. Fluid is the plain inviscid law of MPM Simulation. Jelly is an elastic solid.
          The defaults are in SI.
        </Documentation>
      </ProxyProperty>
    </SourceProxy>
  </ProxyGroup>

  <ProxyGroup name="mpm_materials">
    <Proxy name="Water" label="Water" class="vtkMPMMaterial">
      <Documentation>A viscous liquid that keeps its level and bears no tension.</Documentation>
      <StringVectorProperty name="Model" command="SetModel" number_of_elements="1"
                            default_values="Water" panel_visibility="never">
        <Documentation>The material's name in the core.</Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="Density" label="Density" command="SetParameter"
                            initial_string="Density" number_of_elements="1" default_values="1000">
        <Documentation>
          Mass in a unit of volume, above 0. In SI, kg/m3.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Stiffness" label="Stiffness" command="SetParameter"
                            initial_string="Stiffness" number_of_elements="1" default_values="1e6">
        <Documentation>
          The bulk modulus, in SI Pa. Keep the speed of sound, the square root of Stiffness /
          Density, ten times the flow's: the default suits flows up to 3 m/s. Real water has 2.2e9,
          which takes 47 times the steps.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Viscosity" label="Viscosity" command="SetParameter"
                            initial_string="Viscosity" number_of_elements="1" default_values="1e-3">
        <Documentation>
          The dynamic viscosity, from 0. In SI, Pa s: honey has about 10.
        </Documentation>
      </DoubleVectorProperty>
    </Proxy>

    <Proxy name="Fluid" label="Fluid" class="vtkMPMMaterial">
      <Documentation>An inviscid fluid, whose pressure follows its volume alone.</Documentation>
      <StringVectorProperty name="Model" command="SetModel" number_of_elements="1"
                            default_values="Fluid" panel_visibility="never">
        <Documentation>The material's name in the core.</Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="Density" label="Density" command="SetParameter"
                            initial_string="Density" number_of_elements="1" default_values="1000">
        <Documentation>
          Mass in a unit of volume, above 0. In SI, kg/m3.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Stiffness" label="Stiffness" command="SetParameter"
                            initial_string="Stiffness" number_of_elements="1" default_values="4e5">
        <Documentation>
          The bulk modulus, in SI Pa. Four times the stiffness takes twice the steps.
        </Documentation>
      </DoubleVectorProperty>
    </Proxy>

    <Proxy name="Jelly" label="Jelly" class="vtkMPMMaterial">
      <Documentation>An elastic solid, by the fixed corotated model.</Documentation>
      <StringVectorProperty name="Model" command="SetModel" number_of_elements="1"
                            default_values="Jelly" panel_visibility="never">
        <Documentation>The material's name in the core.</Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="Density" label="Density" command="SetParameter"
                            initial_string="Density" number_of_elements="1" default_values="1000">
        <Documentation>
          Mass in a unit of volume, above 0. In SI, kg/m3.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Stiffness" label="Stiffness" command="SetParameter"
                            initial_string="Stiffness" number_of_elements="1" default_values="1e5">
        <Documentation>
          Young's modulus, in SI Pa. Four times the stiffness takes twice the steps.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="PoissonRatio" label="Poisson Ratio" command="SetParameter"
                            initial_string="PoissonRatio" number_of_elements="1" default_values="0.4">
        <DoubleRangeDomain name="range" min="-0.99" max="0.499"/>
        <Documentation>
          How much it narrows when it is stretched, from -0.99 to 0.499. Near the top it keeps its
          volume, and takes many more steps.
        </Documentation>
      </DoubleVectorProperty>
    </Proxy>
  </ProxyGroup>
</ServerManagerConfiguration>
