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
          <Proxy group="mpm_materials" name="Rubber"/>
          <Proxy group="mpm_materials" name="Snow"/>
          <Proxy group="mpm_materials" name="Sand"/>
          <Proxy group="mpm_materials" name="Concrete"/>
          <Proxy group="mpm_materials" name="Metal"/>
          <Proxy group="mpm_materials" name="JohnsonCook"/>
        </ProxyListDomain>
        <Documentation>
          What the particles are made of. Water is a viscous liquid that keeps its level and bears
          no tension. Fluid is the plain inviscid law of MPM Simulation. Jelly and Rubber are
          elastic. Snow packs, Sand flows, Concrete cracks, and Metal and Johnson-Cook yield. The
          defaults are in SI.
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
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="kg/m³"/></Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Stiffness" label="Stiffness" command="SetParameter"
                            initial_string="Stiffness" number_of_elements="1" default_values="1e6">
        <Documentation>
          The bulk modulus, in SI Pa. Keep the speed of sound, the square root of Stiffness /
          Density, ten times the flow's: the default suits flows up to 3 m/s. Real water has 2.2e9,
          which takes 47 times the steps.
        </Documentation>
        <Hints>
          <PropertyWidgetDecorator type="MPMUnit" unit="Pa" meaning="bulk modulus"/>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Viscosity" label="Viscosity" command="SetParameter"
                            initial_string="Viscosity" number_of_elements="1" default_values="1e-3">
        <Documentation>
          The dynamic viscosity, from 0. In SI, Pa s: honey has about 10.
        </Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="Pa·s"/></Hints>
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
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="kg/m³"/></Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Stiffness" label="Stiffness" command="SetParameter"
                            initial_string="Stiffness" number_of_elements="1" default_values="4e5">
        <Documentation>
          The bulk modulus, in SI Pa. Four times the stiffness takes twice the steps.
        </Documentation>
        <Hints>
          <PropertyWidgetDecorator type="MPMUnit" unit="Pa" meaning="bulk modulus"/>
        </Hints>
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
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="kg/m³"/></Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Stiffness" label="Stiffness" command="SetParameter"
                            initial_string="Stiffness" number_of_elements="1" default_values="1e5">
        <Documentation>
          Young's modulus, in SI Pa. Four times the stiffness takes twice the steps.
        </Documentation>
        <Hints>
          <PropertyWidgetDecorator type="MPMUnit" unit="Pa" meaning="Young's modulus"/>
        </Hints>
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

    <Proxy name="Rubber" label="Rubber" class="vtkMPMMaterial">
      <Documentation>
        An elastic solid, by the neo-Hookean model. The defaults are of 65 Shore A.
      </Documentation>
      <StringVectorProperty name="Model" command="SetModel" number_of_elements="1"
                            default_values="Rubber" panel_visibility="never">
        <Documentation>The material's name in the core.</Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="Density" label="Density" command="SetParameter"
                            initial_string="Density" number_of_elements="1" default_values="1100">
        <Documentation>Mass in a unit of volume, above 0. In SI, kg/m3.</Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="kg/m³"/></Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Stiffness" label="Stiffness" command="SetParameter"
                            initial_string="Stiffness" number_of_elements="1" default_values="5e6">
        <Documentation>
          Young's modulus, in SI Pa. Four times the stiffness takes twice the steps.
        </Documentation>
        <Hints>
          <PropertyWidgetDecorator type="MPMUnit" unit="Pa" meaning="Young's modulus"/>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="PoissonRatio" label="Poisson Ratio" command="SetParameter"
                            initial_string="PoissonRatio" number_of_elements="1"
                            default_values="0.47">
        <DoubleRangeDomain name="range" min="-0.99" max="0.499"/>
        <Documentation>
          How much it narrows when it is stretched, from -0.99 to 0.499. Near the top it keeps its
          volume, and takes many more steps.
        </Documentation>
      </DoubleVectorProperty>
    </Proxy>

    <Proxy name="Snow" label="Snow" class="vtkMPMMaterial">
      <Documentation>
        A solid that packs and breaks up. The defaults are of packing snow.
      </Documentation>
      <StringVectorProperty name="Model" command="SetModel" number_of_elements="1"
                            default_values="Snow" panel_visibility="never">
        <Documentation>The material's name in the core.</Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="Density" label="Density" command="SetParameter"
                            initial_string="Density" number_of_elements="1" default_values="400">
        <Documentation>Mass in a unit of volume, above 0. In SI, kg/m3.</Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="kg/m³"/></Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Stiffness" label="Stiffness" command="SetParameter"
                            initial_string="Stiffness" number_of_elements="1"
                            default_values="1.4e5">
        <Documentation>
          Young's modulus, in SI Pa. Four times the stiffness takes twice the steps.
        </Documentation>
        <Hints>
          <PropertyWidgetDecorator type="MPMUnit" unit="Pa" meaning="Young's modulus"/>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="PoissonRatio" label="Poisson Ratio" command="SetParameter"
                            initial_string="PoissonRatio" number_of_elements="1"
                            default_values="0.2">
        <DoubleRangeDomain name="range" min="-0.99" max="0.499"/>
        <Documentation>
          How much it narrows when it is stretched, from -0.99 to 0.499. Near the top it keeps its
          volume, and takes many more steps.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="CriticalCompression" label="Critical Compression"
                            command="SetParameter" initial_string="CriticalCompression"
                            number_of_elements="1" default_values="0.025">
        <DoubleRangeDomain name="range" min="0" max="0.5"/>
        <Documentation>
          The shortening, as a part of the length, past which it packs for good.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="CriticalStretch" label="Critical Stretch" command="SetParameter"
                            initial_string="CriticalStretch" number_of_elements="1"
                            default_values="0.0075">
        <DoubleRangeDomain name="range" min="0" max="0.5"/>
        <Documentation>
          The lengthening, as a part of the length, past which it breaks up.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="HardeningCoefficient" label="Hardening Coefficient"
                            command="SetParameter" initial_string="HardeningCoefficient"
                            number_of_elements="1" default_values="10">
        <DoubleRangeDomain name="range" min="0" max="100"/>
        <Documentation>How fast packing stiffens it, and stretching weakens it.</Documentation>
      </DoubleVectorProperty>
    </Proxy>

    <Proxy name="Sand" label="Sand" class="vtkMPMMaterial">
      <Documentation>
        A soil, by the Drucker-Prager model. The defaults are of loose, dry sand.
      </Documentation>
      <StringVectorProperty name="Model" command="SetModel" number_of_elements="1"
                            default_values="Sand" panel_visibility="never">
        <Documentation>The material's name in the core.</Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="Density" label="Density" command="SetParameter"
                            initial_string="Density" number_of_elements="1" default_values="1600">
        <Documentation>Mass in a unit of volume, above 0. In SI, kg/m3.</Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="kg/m³"/></Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Stiffness" label="Stiffness" command="SetParameter"
                            initial_string="Stiffness" number_of_elements="1" default_values="1e7">
        <Documentation>
          Young's modulus, in SI Pa. Four times the stiffness takes twice the steps.
        </Documentation>
        <Hints>
          <PropertyWidgetDecorator type="MPMUnit" unit="Pa" meaning="Young's modulus"/>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="PoissonRatio" label="Poisson Ratio" command="SetParameter"
                            initial_string="PoissonRatio" number_of_elements="1"
                            default_values="0.3">
        <DoubleRangeDomain name="range" min="-0.99" max="0.499"/>
        <Documentation>
          How much it narrows when it is stretched, from -0.99 to 0.499. Near the top it keeps its
          volume, and takes many more steps.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="FrictionAngle" label="Friction Angle" command="SetParameter"
                            initial_string="FrictionAngle" number_of_elements="1"
                            default_values="30">
        <DoubleRangeDomain name="range" min="0" max="60"/>
        <Documentation>
          The angle of internal friction in degrees, about the steepest slope that stands.
        </Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="degrees"/></Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Cohesion" label="Cohesion" command="SetParameter"
                            initial_string="Cohesion" number_of_elements="1" default_values="0">
        <Documentation>
          The shear strength under no pressure, from 0. In SI, Pa: damp sand has about 1e3, and clay
          1e4 or more.
        </Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="Pa"/></Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="DilationAngle" label="Dilation Angle" command="SetParameter"
                            initial_string="DilationAngle" number_of_elements="1"
                            default_values="0">
        <DoubleRangeDomain name="range" min="0" max="60"/>
        <Documentation>
          How much it swells as it shears, in degrees up to Friction Angle. At 0 it keeps its
          volume.
        </Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="degrees"/></Hints>
      </DoubleVectorProperty>
    </Proxy>

    <Proxy name="Concrete" label="Concrete" class="vtkMPMMaterial">
      <Documentation>
        A solid that cracks and crushes. The defaults are of plain 30 MPa concrete.
      </Documentation>
      <StringVectorProperty name="Model" command="SetModel" number_of_elements="1"
                            default_values="Concrete" panel_visibility="never">
        <Documentation>The material's name in the core.</Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="Density" label="Density" command="SetParameter"
                            initial_string="Density" number_of_elements="1" default_values="2400">
        <Documentation>Mass in a unit of volume, above 0. In SI, kg/m3.</Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="kg/m³"/></Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Stiffness" label="Stiffness" command="SetParameter"
                            initial_string="Stiffness" number_of_elements="1" default_values="3e10">
        <Documentation>
          Young's modulus, in SI Pa. Four times the stiffness takes twice the steps.
        </Documentation>
        <Hints>
          <PropertyWidgetDecorator type="MPMUnit" unit="Pa" meaning="Young's modulus"/>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="PoissonRatio" label="Poisson Ratio" command="SetParameter"
                            initial_string="PoissonRatio" number_of_elements="1"
                            default_values="0.2">
        <DoubleRangeDomain name="range" min="-0.99" max="0.499"/>
        <Documentation>
          How much it narrows when it is stretched, from -0.99 to 0.499. Near the top it keeps its
          volume, and takes many more steps.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="TensileStrength" label="Tensile Strength" command="SetParameter"
                            initial_string="TensileStrength" number_of_elements="1"
                            default_values="3e6">
        <Documentation>
          The stress at which it begins to crack, up to Compressive Strength. In SI, Pa.
        </Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="Pa"/></Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="CompressiveStrength" label="Compressive Strength"
                            command="SetParameter" initial_string="CompressiveStrength"
                            number_of_elements="1" default_values="3e7">
        <Documentation>
          The stress at which it begins to crush, unconfined. In SI, Pa.
        </Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="Pa"/></Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="FractureEnergy" label="Fracture Energy" command="SetParameter"
                            initial_string="FractureEnergy" number_of_elements="1"
                            default_values="135">
        <Documentation>The work that opens a unit area of crack. In SI, J/m2.</Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="J/m²"/></Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="CrushingEnergy" label="Crushing Energy" command="SetParameter"
                            initial_string="CrushingEnergy" number_of_elements="1"
                            default_values="48000">
        <Documentation>The work that crushes through a unit area. In SI, J/m2.</Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="J/m²"/></Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="FrictionAngle" label="Friction Angle" command="SetParameter"
                            initial_string="FrictionAngle" number_of_elements="1"
                            default_values="37">
        <DoubleRangeDomain name="range" min="0" max="60"/>
        <Documentation>
          In degrees. It sets the strength that confinement adds, and the friction of the rubble.
        </Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="degrees"/></Hints>
      </DoubleVectorProperty>
    </Proxy>

    <Proxy name="Metal" label="Metal" class="vtkMPMMaterial">
      <Documentation>
        Von Mises plasticity with linear hardening. The defaults are of mild steel.
      </Documentation>
      <StringVectorProperty name="Model" command="SetModel" number_of_elements="1"
                            default_values="Metal" panel_visibility="never">
        <Documentation>The material's name in the core.</Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="Density" label="Density" command="SetParameter"
                            initial_string="Density" number_of_elements="1" default_values="7850">
        <Documentation>Mass in a unit of volume, above 0. In SI, kg/m3.</Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="kg/m³"/></Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Stiffness" label="Stiffness" command="SetParameter"
                            initial_string="Stiffness" number_of_elements="1"
                            default_values="2.1e11">
        <Documentation>
          Young's modulus, in SI Pa. Four times the stiffness takes twice the steps.
        </Documentation>
        <Hints>
          <PropertyWidgetDecorator type="MPMUnit" unit="Pa" meaning="Young's modulus"/>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="PoissonRatio" label="Poisson Ratio" command="SetParameter"
                            initial_string="PoissonRatio" number_of_elements="1"
                            default_values="0.3">
        <DoubleRangeDomain name="range" min="-0.99" max="0.499"/>
        <Documentation>
          How much it narrows when it is stretched, from -0.99 to 0.499. Near the top it keeps its
          volume, and takes many more steps.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="YieldStress" label="Yield Stress" command="SetParameter"
                            initial_string="YieldStress" number_of_elements="1"
                            default_values="2.5e8">
        <Documentation>The von Mises stress at which it begins to flow. In SI, Pa.</Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="Pa"/></Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="HardeningModulus" label="Hardening Modulus" command="SetParameter"
                            initial_string="HardeningModulus" number_of_elements="1"
                            default_values="1e9">
        <Documentation>
          The rise of the yield stress with a unit of plastic strain, from 0. In SI, Pa.
        </Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="Pa"/></Hints>
      </DoubleVectorProperty>
    </Proxy>

    <Proxy name="JohnsonCook" label="Johnson-Cook" class="vtkMPMMaterial">
      <Documentation>
        A metal whose strength follows strain, rate and heat. The defaults are of OFHC copper.
      </Documentation>
      <StringVectorProperty name="Model" command="SetModel" number_of_elements="1"
                            default_values="Johnson-Cook" panel_visibility="never">
        <Documentation>The material's name in the core.</Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="Density" label="Density" command="SetParameter"
                            initial_string="Density" number_of_elements="1" default_values="8960">
        <Documentation>Mass in a unit of volume, above 0. In SI, kg/m3.</Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="kg/m³"/></Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Stiffness" label="Stiffness" command="SetParameter"
                            initial_string="Stiffness" number_of_elements="1"
                            default_values="1.233e11">
        <Documentation>
          Young's modulus, in SI Pa. Four times the stiffness takes twice the steps.
        </Documentation>
        <Hints>
          <PropertyWidgetDecorator type="MPMUnit" unit="Pa" meaning="Young's modulus"/>
        </Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="PoissonRatio" label="Poisson Ratio" command="SetParameter"
                            initial_string="PoissonRatio" number_of_elements="1"
                            default_values="0.34">
        <DoubleRangeDomain name="range" min="-0.99" max="0.499"/>
        <Documentation>
          How much it narrows when it is stretched, from -0.99 to 0.499. Near the top it keeps its
          volume, and takes many more steps.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="YieldStress" label="Yield Stress" command="SetParameter"
                            initial_string="YieldStress" number_of_elements="1"
                            default_values="9e7">
        <Documentation>
          A: the yield stress before any hardening, at the reference rate and room temperature. In
          SI, Pa.
        </Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="Pa"/></Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="HardeningModulus" label="Hardening Modulus" command="SetParameter"
                            initial_string="HardeningModulus" number_of_elements="1"
                            default_values="2.92e8">
        <Documentation>
          B: what a plastic strain of 1 adds to the yield stress, from 0. In SI, Pa.
        </Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="Pa"/></Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="HardeningExponent" label="Hardening Exponent"
                            command="SetParameter" initial_string="HardeningExponent"
                            number_of_elements="1" default_values="0.31">
        <DoubleRangeDomain name="range" min="0.01" max="1"/>
        <Documentation>n: the power of the plastic strain.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="RateSensitivity" label="Rate Sensitivity" command="SetParameter"
                            initial_string="RateSensitivity" number_of_elements="1"
                            default_values="0.025">
        <DoubleRangeDomain name="range" min="0" max="1"/>
        <Documentation>
          C: the part that the strength gains when the strain rate grows e times.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="ReferenceStrainRate" label="Reference Strain Rate"
                            command="SetParameter" initial_string="ReferenceStrainRate"
                            number_of_elements="1" default_values="1">
        <Documentation>
          The rate at which A and B were measured, in SI 1/s. Slower is no weaker.
        </Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="1/s"/></Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="SofteningExponent" label="Softening Exponent"
                            command="SetParameter" initial_string="SofteningExponent"
                            number_of_elements="1" default_values="1.09">
        <DoubleRangeDomain name="range" min="0.1" max="10"/>
        <Documentation>
          m: the power of the temperature, taken as 0 at room and 1 at melting.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="RoomTemperature" label="Room Temperature" command="SetParameter"
                            initial_string="RoomTemperature" number_of_elements="1"
                            default_values="294">
        <Documentation>
          The temperature that it starts at, where A and B were measured. In SI, K.
        </Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="K"/></Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="MeltingTemperature" label="Melting Temperature"
                            command="SetParameter" initial_string="MeltingTemperature"
                            number_of_elements="1" default_values="1356">
        <Documentation>
          Where it has no strength left, above Room Temperature. In SI, K.
        </Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="K"/></Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="SpecificHeat" label="Specific Heat" command="SetParameter"
                            initial_string="SpecificHeat" number_of_elements="1"
                            default_values="383">
        <Documentation>
          The heat that warms a unit of mass by one degree. In SI, J/kg/K.
        </Documentation>
        <Hints><PropertyWidgetDecorator type="MPMUnit" unit="J/kg/K"/></Hints>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="HeatFraction" label="Heat Fraction" command="SetParameter"
                            initial_string="HeatFraction" number_of_elements="1"
                            default_values="0.9">
        <DoubleRangeDomain name="range" min="0" max="1"/>
        <Documentation>The part of the plastic work that becomes heat.</Documentation>
      </DoubleVectorProperty>
    </Proxy>
  </ProxyGroup>
</ServerManagerConfiguration>
